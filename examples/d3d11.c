// A game with its own window and Direct3D 11 device: a fire, and a crate that breaks beside it.
//
//   example_d3d11 STARTER_PACK [PICTURE.ppm]
//
// With a picture's name it saves the 30th frame there, and ends.
#define COBJMACROS
#include <d3d11.h>
#include <tephra/tephra.h>

#include <stdio.h>

enum
{
    WIDTH = 640,
    HEIGHT = 360,
};

typedef struct graphics
{
    IDXGISwapChain *chain;
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    ID3D11Texture2D *color, *depth;
    ID3D11RenderTargetView *color_view;
    ID3D11DepthStencilView *depth_view;
} graphics;

static LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM word, LPARAM value)
{
    if (message != WM_CLOSE)
        return DefWindowProcA(window, message, word, value);
    PostQuitMessage(0);
    return 0;
}

static HWND open_window(void)
{
    WNDCLASSA type = {.lpfnWndProc = on_message,
                      .hCursor = LoadCursor(NULL, IDC_ARROW),
                      .lpszClassName = "example"};
    RegisterClassA(&type);
    DWORD style = WS_CAPTION | WS_SYSMENU | WS_VISIBLE;
    RECT frame = {0, 0, WIDTH, HEIGHT};
    AdjustWindowRect(&frame, style, FALSE);
    return CreateWindowA("example", "Tephra in Direct3D 11", style, CW_USEDEFAULT, CW_USEDEFAULT,
                         frame.right - frame.left, frame.bottom - frame.top, NULL, NULL, NULL,
                         NULL);
}

static bool open_graphics(graphics *gpu, HWND window)
{
    DXGI_SWAP_CHAIN_DESC chain = {
        .BufferDesc = {.Width = WIDTH, .Height = HEIGHT, .Format = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB},
        .SampleDesc.Count = 1,
        .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
        .BufferCount = 1,
        .OutputWindow = window,
        .Windowed = TRUE};
    D3D11_TEXTURE2D_DESC depth = {.Width = WIDTH,
                                  .Height = HEIGHT,
                                  .MipLevels = 1,
                                  .ArraySize = 1,
                                  .Format = DXGI_FORMAT_D32_FLOAT,
                                  .SampleDesc.Count = 1,
                                  .BindFlags = D3D11_BIND_DEPTH_STENCIL};
    D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_11_0;
    if (FAILED(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, &level, 1,
                                             D3D11_SDK_VERSION, &chain, &gpu->chain, &gpu->device,
                                             NULL, &gpu->context)) ||
        FAILED(
            IDXGISwapChain_GetBuffer(gpu->chain, 0, &IID_ID3D11Texture2D, (void **)&gpu->color)) ||
        FAILED(ID3D11Device_CreateTexture2D(gpu->device, &depth, NULL, &gpu->depth)) ||
        FAILED(ID3D11Device_CreateRenderTargetView(gpu->device, (ID3D11Resource *)gpu->color, NULL,
                                                   &gpu->color_view)) ||
        FAILED(ID3D11Device_CreateDepthStencilView(gpu->device, (ID3D11Resource *)gpu->depth, NULL,
                                                   &gpu->depth_view)))
        return false;
    // The state is set once: Tephra leaves it as it finds it.
    ID3D11DeviceContext_OMSetRenderTargets(gpu->context, 1, &gpu->color_view, gpu->depth_view);
    D3D11_VIEWPORT viewport = {0, 0, WIDTH, HEIGHT, 0, 1};
    ID3D11DeviceContext_RSSetViewports(gpu->context, 1, &viewport);
    return true;
}

static void close_graphics(graphics *gpu)
{
    ID3D11DeviceContext_ClearState(gpu->context);
    ID3D11DepthStencilView_Release(gpu->depth_view);
    ID3D11RenderTargetView_Release(gpu->color_view);
    ID3D11Texture2D_Release(gpu->depth);
    ID3D11Texture2D_Release(gpu->color);
    IDXGISwapChain_Release(gpu->chain);
    ID3D11DeviceContext_Release(gpu->context);
    ID3D11Device_Release(gpu->device);
}

static bool save_picture(const graphics *gpu, const char *path)
{
    D3D11_TEXTURE2D_DESC desc;
    ID3D11Texture2D_GetDesc(gpu->color, &desc);
    desc.Usage = D3D11_USAGE_STAGING;
    desc.BindFlags = desc.MiscFlags = 0;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    ID3D11Resource *copy = NULL;
    if (FAILED(ID3D11Device_CreateTexture2D(gpu->device, &desc, NULL, (ID3D11Texture2D **)&copy)))
        return false;
    ID3D11DeviceContext_CopyResource(gpu->context, copy, (ID3D11Resource *)gpu->color);

    bool saved = false;
    D3D11_MAPPED_SUBRESOURCE pixels;
    if (SUCCEEDED(ID3D11DeviceContext_Map(gpu->context, copy, 0, D3D11_MAP_READ, 0, &pixels)))
    {
        FILE *file = fopen(path, "wb");
        saved = file && fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT) > 0;
        for (size_t i = 0; saved && i < WIDTH * HEIGHT; i++)
            saved = fwrite((char *)pixels.pData + i / WIDTH * pixels.RowPitch + i % WIDTH * 4, 3, 1,
                           file) == 1;
        saved = file && fclose(file) == 0 && saved;
        ID3D11DeviceContext_Unmap(gpu->context, copy, 0);
    }
    ID3D11Resource_Release(copy);
    if (!saved)
        fprintf(stderr, "cannot write %s\n", path);
    return saved;
}

static void print_message(void *user, tephra_log_level level, const char *message)
{
    (void)user, (void)level;
    fprintf(stderr, "%s\n", message);
}

static int fail(const tephra_world *world)
{
    fprintf(stderr, "%s\n", tephra_world_last_error(world));
    return 1;
}

static double seconds(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

static int play(graphics *gpu, tephra_world *world, tephra_renderer *renderer, const char *picture)
{
    tephra_collider_desc ground = tephra_collider_desc_default();
    ground.shape = TEPHRA_SHAPE_PLANE;
    tephra_world_add_collider(world, &ground);
    tephra_place_desc place = tephra_place_desc_default();
    place.position = (tephra_position){1.8, 0.5, 0};
    tephra_destructible crate = tephra_world_place(world, "crate", &place);
    if (!crate.generation || !tephra_world_play(world, "fire", NULL).generation)
        return fail(world);

    tephra_view view = tephra_view_default();
    view.clip_depth = TEPHRA_CLIP_ZERO_TO_ONE;
    tephra_view_look_at(&view, (tephra_position){0.9, 1.5, 4}, (tephra_position){0.9, 0.5, 0}, 0.8f,
                        (float)WIDTH / HEIGHT, 0.1f, 100);
    double before = seconds();
    for (int frame = 1;; frame++)
    {
        for (MSG message; PeekMessageA(&message, NULL, 0, 0, PM_REMOVE); DispatchMessageA(&message))
            if (message.message == WM_QUIT)
                return 0;
        if (frame == 25)
            tephra_destructible_damage(world, crate, 1000, NULL, NULL);
        double now = seconds();
        tephra_world_step(world, picture ? 1.0 / 60 : now - before);
        before = now;

        const float night[4] = {0.005f, 0.005f, 0.015f, 1};
        ID3D11DeviceContext_ClearRenderTargetView(gpu->context, gpu->color_view, night);
        ID3D11DeviceContext_ClearDepthStencilView(gpu->context, gpu->depth_view, D3D11_CLEAR_DEPTH,
                                                  1, 0);
        // A game that outlives TEPHRA_ERROR_DEVICE_LOST calls tephra_renderer_reset_d3d11().
        if (tephra_renderer_draw(renderer, &view) != TEPHRA_OK)
            return fail(world);
        if (picture && frame == 30)
            return save_picture(gpu, picture) ? 0 : 1;
        IDXGISwapChain_Present(gpu->chain, 1, 0);
    }
}

int main(int argc, char **argv)
{
    if (argc < 2)
    {
        fputs("usage: example_d3d11 STARTER_PACK [PICTURE.ppm]\n", stderr);
        return 2;
    }
    graphics gpu = {0};
    if (!open_graphics(&gpu, open_window()))
    {
        fputs("cannot open a window with Direct3D 11\n", stderr);
        return 1;
    }
    tephra_world_desc desc = tephra_world_desc_default();
    desc.logger.write = print_message;
    tephra_world *world = tephra_world_create(&desc);
    if (!world)
        return 1;

    tephra_d3d11_desc d3d11 = tephra_d3d11_desc_default();
    d3d11.device = gpu.device;
    tephra_renderer *renderer = tephra_renderer_create_d3d11(world, &d3d11);
    const char *pack = argv[1];
    bool ready = renderer && tephra_world_mount(world, &pack, 1, NULL) == TEPHRA_OK;
    int status = ready ? play(&gpu, world, renderer, argv[2]) : fail(world);

    tephra_renderer_destroy(renderer);
    tephra_world_destroy(world);
    close_graphics(&gpu);
    return status;
}
