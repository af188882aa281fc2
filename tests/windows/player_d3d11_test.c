// The player's window with Direct3D 11. The test takes the place of Present(), where it looks at
// each frame, resizes the window and loses the device.
#include "player/controls.h"

#define COBJMACROS
#define WIN32_LEAN_AND_MEAN
#include <d3d11.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum
{
    RESIZE_FRAME = 3,
    LOSS_FRAME = 20,
    LAST_FRAME = 24,
};

typedef struct frame
{
    UINT width, height;
    uint32_t corner; ///< ABGR.
    int fiery_pixels;
    double time;
} frame;

// A method has no user pointer.
static struct
{
    HRESULT(STDMETHODCALLTYPE *present)(IDXGISwapChain *, UINT, UINT);
    tp_player player;
    frame frames[LAST_FRAME + 1];
    int count, devices;
    HRESULT removal;
} seen;

static void look_at(ID3D11Device *device, void *image, frame *into)
{
    D3D11_TEXTURE2D_DESC desc;
    ID3D11Texture2D_GetDesc((ID3D11Texture2D *)image, &desc);
    desc.Usage = D3D11_USAGE_STAGING;
    desc.BindFlags = desc.MiscFlags = 0;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    ID3D11Texture2D *copy = NULL;
    ID3D11DeviceContext *context = NULL;
    D3D11_MAPPED_SUBRESOURCE mapped;
    ID3D11Device_CreateTexture2D(device, &desc, NULL, &copy);
    ID3D11Device_GetImmediateContext(device, &context);
    ID3D11DeviceContext_CopyResource(context, (void *)copy, image);
    assert_int_equal(ID3D11DeviceContext_Map(context, (void *)copy, 0, D3D11_MAP_READ, 0, &mapped),
                     S_OK);
    *into = (frame){desc.Width, desc.Height, .time = seen.player.stage.time};
    for (UINT y = 0; y < desc.Height; y++)
    {
        const uint32_t *row = (void *)((char *)mapped.pData + y * mapped.RowPitch);
        into->corner = row[desc.Width - 1];
        for (UINT x = 0; x < desc.Width; x++)
            into->fiery_pixels += (row[x] & 255) > 100 + (row[x] >> 16 & 255);
    }
    ID3D11DeviceContext_Unmap(context, (void *)copy, 0);
    ID3D11Texture2D_Release(copy);
    ID3D11DeviceContext_Release(context);
}

static void resize_client(HWND window, int width, int height)
{
    RECT outer = {0, 0, width, height};
    AdjustWindowRect(&outer, (DWORD)GetWindowLongW(window, GWL_STYLE), FALSE);
    SetWindowPos(window, NULL, 0, 0, outer.right - outer.left, outer.bottom - outer.top,
                 SWP_NOMOVE | SWP_NOZORDER);
}

static HRESULT STDMETHODCALLTYPE present(IDXGISwapChain *chain, UINT interval, UINT flags)
{
    static const GUID mark = {.Data1 = 1};
    void *device = NULL, *image = NULL;
    DXGI_SWAP_CHAIN_DESC desc;
    IDXGISwapChain_GetDesc(chain, &desc);
    IDXGISwapChain_GetDevice(chain, &IID_ID3D11Device, &device);
    IDXGISwapChain_GetBuffer(chain, 0, &IID_ID3D11Texture2D, &image);
    seen.devices +=
        FAILED(ID3D11Device_GetPrivateData((ID3D11Device *)device, &mark, &(UINT){0}, NULL));
    ID3D11Device_SetPrivateData((ID3D11Device *)device, &mark, 1, "");
    if (seen.count <= LAST_FRAME)
        look_at(device, image, &seen.frames[seen.count]);
    IUnknown_Release((IUnknown *)image);
    IUnknown_Release((IUnknown *)device);

    HRESULT result = seen.present(chain, interval, flags);
    if (seen.count == RESIZE_FRAME)
        resize_client(desc.OutputWindow, 300, 260);
    if (seen.count == LOSS_FRAME)
        result = seen.removal = DXGI_ERROR_DEVICE_REMOVED;
    if (seen.count++ == LAST_FRAME)
        PostMessageW(desc.OutputWindow, WM_CLOSE, 0, 0);
    return result;
}

static HRESULT STDMETHODCALLTYPE report_removal_once(ID3D11Device *device)
{
    (void)device;
    HRESULT removal = seen.removal;
    seen.removal = S_OK;
    return removal;
}

// Every object of a kind shares one table of methods, so these change the player's too.
static void take_over_methods(void)
{
    HWND window = CreateWindowW(L"STATIC", L"", 0, 0, 0, 64, 64, NULL, NULL, NULL, NULL);
    DXGI_SWAP_CHAIN_DESC desc = {.BufferDesc.Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                                 .SampleDesc.Count = 1,
                                 .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                 .BufferCount = 1,
                                 .OutputWindow = window,
                                 .Windowed = TRUE};
    IDXGISwapChain *chain = NULL;
    ID3D11Device *device = NULL;
    assert_int_equal(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0,
                                                   D3D11_SDK_VERSION, &desc, &chain, &device, NULL,
                                                   NULL),
                     S_OK);
    IDXGISwapChainVtbl *chain_calls = (void *)chain->lpVtbl;
    ID3D11DeviceVtbl *device_calls = (void *)device->lpVtbl;
    assert_true(
        VirtualProtect(chain_calls, sizeof *chain_calls, PAGE_EXECUTE_READWRITE, &(DWORD){0}));
    assert_true(
        VirtualProtect(device_calls, sizeof *device_calls, PAGE_EXECUTE_READWRITE, &(DWORD){0}));
    seen.present = chain_calls->Present;
    chain_calls->Present = present;
    device_calls->GetDeviceRemovedReason = report_removal_once;
    IDXGISwapChain_Release(chain);
    ID3D11Device_Release(device);
    DestroyWindow(window);
}

static void expect_frame(int index, UINT width, UINT height)
{
    const frame *shown = &seen.frames[index];
    assert_int_equal(shown->width, width);
    assert_int_equal(shown->height, height);
    assert_int_equal(shown->corner & 0xFFFFFF, 0x400000); // the background, in sRGB
    assert_in_range(shown->fiery_pixels, 50, width * height / 2);
}

static void the_window_follows_a_resize_and_outlives_its_device(void **state)
{
    (void)state;
    take_over_methods();
    const char *starter = getenv("STARTER");
    tp_options options = {.given = TP_FLAG_BACKGROUND,
                          .operands = &starter,
                          .operand_count = 1,
                          .effect = "fire",
                          .width = 240,
                          .height = 200,
                          .background = {0, 0, 0.0513F, 1}};
    tp_reason reason;
    assert_true(tp_player_open(&seen.player, &options));
    seen.player.hide_overlay = seen.player.hide_ground = true;
    tp_stage_advance(&seen.player.stage, 2);
    tp_window *window = tp_window_open(options.backend, (tp_extent){240, 200}, &reason);
    if (!window || !tp_controls_run(&seen.player, window, &reason))
        fail_msg("%s", reason.text);
    tp_window_close(window);

    expect_frame(RESIZE_FRAME, 240, 200);
    expect_frame(LOSS_FRAME, 300, 260);
    expect_frame(LOSS_FRAME + 1, 300, 260);
    assert_int_equal(seen.devices, 2);
    assert_true(seen.frames[LOSS_FRAME + 1].time > seen.frames[LOSS_FRAME].time);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_window_follows_a_resize_and_outlives_its_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
