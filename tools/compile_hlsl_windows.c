// compile_hlsl PROFILE INPUT OUTPUT: the smallest fxc. `./dev shaders` runs it under Wine.
#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    static char source[1 << 20];
    FILE *input = argc == 4 ? fopen(argv[2], "rb") : NULL;
    if (!input)
        return 2;
    size_t size = fread(source, 1, sizeof source, input);
    fclose(input);

    ID3DBlob *code = NULL;
    ID3DBlob *messages = NULL;
    HRESULT result =
        D3DCompile(source, size, argv[2], NULL, NULL, "main", argv[1], 0, 0, &code, &messages);
    if (messages)
        fwrite(ID3D10Blob_GetBufferPointer(messages), 1, ID3D10Blob_GetBufferSize(messages),
               stderr);
    FILE *output = SUCCEEDED(result) ? fopen(argv[3], "wb") : NULL;
    if (!output)
        return 1;
    size_t done =
        fwrite(ID3D10Blob_GetBufferPointer(code), ID3D10Blob_GetBufferSize(code), 1, output);
    return fclose(output) != 0 || done != 1;
}
