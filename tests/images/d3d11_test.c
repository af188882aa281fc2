// The renderer as Direct3D's guest: the host's state, a driver that says no, and a lost device.
#include "base/embedded.h"
#include "fixture.h"
#include "gpu_d3d11.h"
#include "unit/stage.h"

#include <string.h>

extern const tp_embedded_file tp_dxbc[];

enum
{
    SLOTS = 4,
};

typedef struct snapshot
{
    struct
    {
        ID3D11InputLayout *layout;
        ID3D11Buffer *streams[SLOTS], *indices, *vertex_blocks[SLOTS], *pixel_blocks[SLOTS];
        ID3D11VertexShader *vertex;
        ID3D11GeometryShader *geometry;
        ID3D11PixelShader *pixel;
        ID3D11ShaderResourceView *textures[SLOTS], *vertex_textures[SLOTS];
        ID3D11SamplerState *samplers[SLOTS];
        ID3D11RasterizerState *rasterizer;
        ID3D11BlendState *blend;
        ID3D11DepthStencilState *depth;
        ID3D11Predicate *predicate;
        ID3D11RenderTargetView *target;
        ID3D11DepthStencilView *depth_target;
    } objects;
    UINT strides[SLOTS], offsets[SLOTS], index_offset, ranges[4][SLOTS], sample_mask, reference;
    D3D11_PRIMITIVE_TOPOLOGY topology;
    DXGI_FORMAT index_format;
    float blend_factor[4];
    BOOL predicate_value;
    D3D11_VIEWPORT viewport;
} snapshot;

// The device's context is of the newer kind too.
static ID3D11DeviceContext1 *context(void)
{
    return (ID3D11DeviceContext1 *)d3d11.context;
}

static void take_snapshot(snapshot *s)
{
    memset(s, 0, sizeof *s);
    ID3D11DeviceContext1 *c = context();
    c->lpVtbl->IAGetInputLayout(c, &s->objects.layout);
    c->lpVtbl->IAGetPrimitiveTopology(c, &s->topology);
    c->lpVtbl->IAGetVertexBuffers(c, 0, SLOTS, s->objects.streams, s->strides, s->offsets);
    c->lpVtbl->IAGetIndexBuffer(c, &s->objects.indices, &s->index_format, &s->index_offset);
    c->lpVtbl->VSGetShader(c, &s->objects.vertex, NULL, NULL);
    c->lpVtbl->GSGetShader(c, &s->objects.geometry, NULL, NULL);
    c->lpVtbl->PSGetShader(c, &s->objects.pixel, NULL, NULL);
    c->lpVtbl->VSGetConstantBuffers1(c, 0, SLOTS, s->objects.vertex_blocks, s->ranges[0],
                                     s->ranges[1]);
    c->lpVtbl->PSGetConstantBuffers1(c, 0, SLOTS, s->objects.pixel_blocks, s->ranges[2],
                                     s->ranges[3]);
    c->lpVtbl->PSGetShaderResources(c, 0, SLOTS, s->objects.textures);
    c->lpVtbl->VSGetShaderResources(c, 0, SLOTS, s->objects.vertex_textures);
    c->lpVtbl->PSGetSamplers(c, 0, SLOTS, s->objects.samplers);
    c->lpVtbl->RSGetState(c, &s->objects.rasterizer);
    c->lpVtbl->RSGetViewports(c, &(UINT){1}, &s->viewport);
    c->lpVtbl->OMGetBlendState(c, &s->objects.blend, s->blend_factor, &s->sample_mask);
    c->lpVtbl->OMGetDepthStencilState(c, &s->objects.depth, &s->reference);
    c->lpVtbl->OMGetRenderTargets(c, 1, &s->objects.target, &s->objects.depth_target);
    c->lpVtbl->GetPredication(c, &s->objects.predicate, &s->predicate_value);

    void *objects[sizeof s->objects / sizeof(void *)];
    memcpy(objects, &s->objects, sizeof objects);
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++)
        release_object(objects[i]);
}

static void expect_state(const snapshot *before)
{
    snapshot now;
    take_snapshot(&now);
    assert_memory_equal(before, &now, sizeof now);
}

static void bind_hosts_buffers(ID3D11Device *device, ID3D11DeviceContext1 *c)
{
    for (UINT slot = 0; slot < SLOTS; slot++)
    {
        D3D11_BUFFER_DESC desc = {2048, .BindFlags = D3D11_BIND_CONSTANT_BUFFER};
        ID3D11Buffer *block = NULL, *stream = NULL;
        ID3D11Device_CreateBuffer(device, &desc, NULL, &block);
        desc.BindFlags = D3D11_BIND_VERTEX_BUFFER | D3D11_BIND_INDEX_BUFFER;
        ID3D11Device_CreateBuffer(device, &desc, NULL, &stream);
        c->lpVtbl->VSSetConstantBuffers1(c, slot, 1, &block, &(UINT){16 * slot}, &(UINT){32});
        c->lpVtbl->PSSetConstantBuffers(c, slot, 1, &block);
        if (slot == 1)
            c->lpVtbl->PSSetConstantBuffers1(c, slot, 1, &block, &(UINT){48}, &(UINT){16});
        c->lpVtbl->IASetVertexBuffers(c, slot, 1, &stream, &(UINT){12}, &(UINT){4 * slot + 4});
        c->lpVtbl->IASetIndexBuffer(c, stream, DXGI_FORMAT_R16_UINT, 6);
        release_object(block);
        release_object(stream);
    }
}

static void bind_hosts_textures(ID3D11Device *device, ID3D11DeviceContext1 *c)
{
    D3D11_TEXTURE2D_DESC image = {
        1, 1, 1, 1, DXGI_FORMAT_R32_FLOAT, {1, 0}, .BindFlags = D3D11_BIND_SHADER_RESOURCE};
    D3D11_SAMPLER_DESC border = {D3D11_FILTER_MIN_MAG_MIP_POINT, D3D11_TEXTURE_ADDRESS_BORDER,
                                 D3D11_TEXTURE_ADDRESS_BORDER, D3D11_TEXTURE_ADDRESS_BORDER};
    ID3D11Texture2D *texture = NULL;
    ID3D11ShaderResourceView *view = NULL;
    ID3D11SamplerState *sampler = NULL;
    ID3D11Device_CreateTexture2D(device, &image, NULL, &texture);
    ID3D11Device_CreateShaderResourceView(device, (ID3D11Resource *)texture, NULL, &view);
    ID3D11Device_CreateSamplerState(device, &border, &sampler);
    for (UINT slot = 0; slot < SLOTS; slot++)
    {
        c->lpVtbl->PSSetShaderResources(c, slot, 1, &view);
        c->lpVtbl->VSSetShaderResources(c, slot, 1, &view);
        c->lpVtbl->PSSetSamplers(c, slot, 1, &sampler);
    }
    release_object(texture);
    release_object(view);
    release_object(sampler);
}

// The geometry shader streams every vertex out, and lets none be drawn.
static void bind_hosts_shaders(ID3D11Device *device, ID3D11DeviceContext1 *c)
{
    const tp_embedded_file *code = tp_embedded_find(tp_dxbc, "sprite.vert.dxbc");
    const tp_embedded_file *pixel_code = tp_embedded_find(tp_dxbc, "sprite.frag.dxbc");
    D3D11_SO_DECLARATION_ENTRY output = {0, "SV_Position", 0, 0, 4, 0};
    D3D11_INPUT_ELEMENT_DESC inputs[4];
    for (UINT i = 0; i < 4; i++)
        inputs[i] = (D3D11_INPUT_ELEMENT_DESC){"TEXCOORD", i, DXGI_FORMAT_R32_FLOAT, i};
    ID3D11VertexShader *vertex = NULL;
    ID3D11GeometryShader *geometry = NULL;
    ID3D11PixelShader *pixel = NULL;
    ID3D11InputLayout *layout = NULL;
    ID3D11Device_CreateVertexShader(device, code->text, code->size, NULL, &vertex);
    ID3D11Device_CreatePixelShader(device, pixel_code->text, pixel_code->size, NULL, &pixel);
    ID3D11Device_CreateInputLayout(device, inputs, 4, code->text, code->size, &layout);
    ID3D11Device_CreateGeometryShaderWithStreamOutput(device, code->text, code->size, &output, 1,
                                                      NULL, 0, D3D11_SO_NO_RASTERIZED_STREAM, NULL,
                                                      &geometry);
    assert_true(vertex && geometry && pixel && layout);
    c->lpVtbl->VSSetShader(c, vertex, NULL, 0);
    c->lpVtbl->GSSetShader(c, geometry, NULL, 0);
    c->lpVtbl->PSSetShader(c, pixel, NULL, 0);
    c->lpVtbl->IASetInputLayout(c, layout);
    c->lpVtbl->IASetPrimitiveTopology(c, D3D11_PRIMITIVE_TOPOLOGY_POINTLIST);
    release_object(vertex);
    release_object(geometry);
    release_object(pixel);
    release_object(layout);
}

// Nearly any one of these would spoil the picture if the renderer left it in force.
static void bind_hosts_states(ID3D11Device *device, ID3D11DeviceContext1 *c)
{
    ID3D11RasterizerState *rasterizer = NULL;
    ID3D11BlendState *blend = NULL;
    ID3D11DepthStencilState *depth = NULL;
    ID3D11Predicate *predicate = NULL;
    device->lpVtbl->CreateRasterizerState(
        device, &(D3D11_RASTERIZER_DESC){D3D11_FILL_WIREFRAME, D3D11_CULL_BACK}, &rasterizer);
    device->lpVtbl->CreateBlendState(device, &(D3D11_BLEND_DESC){.AlphaToCoverageEnable = TRUE},
                                     &blend);
    device->lpVtbl->CreateDepthStencilState(
        device, &(D3D11_DEPTH_STENCIL_DESC){TRUE, .DepthFunc = D3D11_COMPARISON_NEVER}, &depth);
    device->lpVtbl->CreatePredicate(device, &(D3D11_QUERY_DESC){D3D11_QUERY_OCCLUSION_PREDICATE},
                                    &predicate);
    assert_true(rasterizer && blend && depth && predicate);
    c->lpVtbl->RSSetState(c, rasterizer);
    c->lpVtbl->OMSetBlendState(c, blend, (float[]){1, 2, 3, 4}, 0);
    c->lpVtbl->OMSetDepthStencilState(c, depth, 7);
    c->lpVtbl->SetPredication(c, predicate, TRUE);
    release_object(rasterizer);
    release_object(blend);
    release_object(depth);
    release_object(predicate);
}

static void the_hosts_state_neither_matters_nor_changes(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){{0, 0, 0}, {1, 1}, 0, RED, TEPHRA_BLEND_OPAQUE});
    add_sprite(f, (sprite){{0, 0, 1}, {1, 1}, .color = {0, 0, 1, 0.25F}});
    add_box(f, (tephra_position){0.75, 0, 0}, 0.25F, SOLID(GREEN));
    clear(f);
    bind_hosts_buffers(d3d11.device, context());
    bind_hosts_textures(d3d11.device, context());
    bind_hosts_shaders(d3d11.device, context());
    bind_hosts_states(d3d11.device, context());
    snapshot before;
    take_snapshot(&before);

    assert_true(recreate_renderer(f, false));
    expect_state(&before);
    submit(f);
    expect_state(&before);
    tephra_renderer_destroy(f->renderer);
    f->renderer = NULL;
    expect_state(&before);
    ID3D11DeviceContext_SetPredication(d3d11.context, NULL, FALSE);
    read_back(f);
    expect_color(f, 0.2, 0.3, (tephra_color){0.75F, 0, 0.25F, 1});
    expect_color(f, 0.78, 0.06, GREEN);
}

// A method has no user pointer.
static int calls_to_refusal;
static int maps[D3D11_MAP_WRITE_NO_OVERWRITE + 1];

static HRESULT STDMETHODCALLTYPE map_or_refuse(ID3D11DeviceContext *self, ID3D11Resource *resource,
                                               UINT part, D3D11_MAP kind, UINT flags,
                                               D3D11_MAPPED_SUBRESOURCE *mapped)
{
    D3D11_BUFFER_DESC desc;
    ID3D11Buffer_GetDesc((ID3D11Buffer *)resource, &desc);
    maps[kind] += desc.BindFlags == D3D11_BIND_VERTEX_BUFFER && desc.Usage == D3D11_USAGE_DYNAMIC;
    return --calls_to_refusal == 0
               ? E_OUTOFMEMORY
               : d3d11.context_calls->Map(self, resource, part, kind, flags, mapped);
}

static HRESULT STDMETHODCALLTYPE create_buffer_or_refuse(ID3D11Device *self,
                                                         const D3D11_BUFFER_DESC *desc,
                                                         const D3D11_SUBRESOURCE_DATA *data,
                                                         ID3D11Buffer **made)
{
    return --calls_to_refusal == 0 ? E_OUTOFMEMORY
                                   : d3d11.device_calls->CreateBuffer(self, desc, data, made);
}

static void a_buffer_is_discarded_once_and_then_mapped_without_overwriting(void **state)
{
    fixture *f = *state;
    add_sprites(f, (sprite){.size = {0.1F, 0.1F}, .color = WHITE}, 300);
    delay_fences(f, 3);
    calls_to_refusal = 0;
    memset(maps, 0, sizeof maps);
    d3d11.context_overrides->Map = map_or_refuse;
    for (int frame = 0; frame < 50; frame++)
        submit(f);
    assert_int_equal(maps[D3D11_MAP_WRITE_DISCARD], 1);
    assert_int_equal(maps[D3D11_MAP_WRITE_NO_OVERWRITE], 49);
}

static void each_refusal_of_the_driver_is_an_error_that_passes(void **state)
{
    fixture *f = *state;
    add_one_of_each_blend(f);
    d3d11.context_overrides->Map = map_or_refuse;
    d3d11.device_overrides->CreateBuffer = create_buffer_or_refuse;
    int nth = 0;
    for (bool refused = true; refused;)
    {
        calls_to_refusal = ++nth;
        bool drawn =
            recreate_renderer(f, false) && tephra_renderer_draw(f->renderer, &f->view) == TEPHRA_OK;
        refused = calls_to_refusal <= 0;
        assert_int_equal(drawn, !refused);
        expect_error(f, "the driver refused");
        calls_to_refusal = 0;
        assert_true(f->renderer || recreate_renderer(f, false));
        expect_one_of_each_blend(f);
    }
    assert_true(nth > 10);
}

// Red, and rising 1 a second from the middle for the last quarter of a second.
static void add_ring_particle(fixture *f)
{
    recipe r;
    tephra_ring_desc ring = tephra_ring_desc_default();
    ring.start_size = tephra_number(0.1);
    ring.color = tephra_rgba(1, 0, 0, 1);
    ring.color_amount = tephra_number(100);
    recipe_init(&r, "ring");
    recipe_burst(&r, 1);
    recipe_add(&r, "velocity", tephra_vector(0, 1, 0));
    r.emitter.ring = &ring;
    recipe_play(&r, f->world, NULL);
    run_for(f->world, 0.25, 0.25);
}

static HRESULT STDMETHODCALLTYPE report_removal(ID3D11Device *self)
{
    (void)self;
    return DXGI_ERROR_DEVICE_REMOVED;
}

static void effects_go_on_after_a_lost_device(void **state)
{
    fixture *f = *state;
    add_one_of_each_blend(f);
    add_ring_particle(f);
    expect_one_of_each_blend(f);
    d3d11.device_overrides->GetDeviceRemovedReason = report_removal;
    assert_int_equal(tephra_renderer_draw(f->renderer, &f->view), TEPHRA_ERROR_DEVICE_LOST);
    expect_error(f, "device was lost");
    assert_int_equal(tephra_renderer_reset_d3d11(f->renderer, NULL), TEPHRA_ERROR_INVALID);
    assert_int_equal(tephra_renderer_draw(f->renderer, &f->view), TEPHRA_ERROR_DEVICE_LOST);

    gpu->tear_down();
    d3d11_host lost = d3d11;
    gpu->open();
    gpu->set_up();
    tephra_d3d11_desc desc = tephra_d3d11_desc_default();
    desc.device = d3d11.device;
    assert_int_equal(tephra_renderer_reset_d3d11(f->renderer, &desc), TEPHRA_OK);
    release_object(lost.context);
    assert_int_equal(ID3D11Device_Release(lost.device), 0);
    assert_int_equal(tephra_world_step(f->world, 0.25), TEPHRA_OK);
    expect_one_of_each_blend(f);
    expect_color(f, 0, 0.5, RED);
}

static D3D_FEATURE_LEVEL STDMETHODCALLTYPE report_level_10(ID3D11Device *self)
{
    (void)self;
    return D3D_FEATURE_LEVEL_10_1;
}

static void an_unfit_device_is_refused_with_the_cause(void **state)
{
    fixture *f = *state;
    tephra_d3d11_desc desc = tephra_d3d11_desc_default();
    assert_null(tephra_renderer_create_d3d11(f->world, &desc));
    expect_error(f, "needs a device");

    ID3D11DeviceContext *deferred = NULL;
    ID3D11Device_CreateDeferredContext(d3d11.device, 0, &deferred);
    desc.device = d3d11.device;
    desc.context = deferred;
    assert_null(tephra_renderer_create_d3d11(f->world, &desc));
    expect_error(f, "needs the immediate context");
    release_object(deferred);

    d3d11.device_overrides->GetFeatureLevel = report_level_10;
    assert_false(recreate_renderer(f, false));
    expect_error(f, "feature level 11_0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IMAGE_TEST(the_hosts_state_neither_matters_nor_changes),
        IMAGE_TEST(a_buffer_is_discarded_once_and_then_mapped_without_overwriting),
        IMAGE_TEST(each_refusal_of_the_driver_is_an_error_that_passes),
        IMAGE_TEST(effects_go_on_after_a_lost_device),
        IMAGE_TEST(an_unfit_device_is_refused_with_the_cause),
    };
    return RUN_IMAGE_TESTS(tests, &d3d11_gpu);
}
