#version 330 core
// styled.frag, from one cell of the image or between two.
#include "slots.glsl"
#include "blend.glsl"
#include "surface.glsl"
#include "style.glsl"

SLOT(location = 0) in vec2 uv;
SLOT(location = 1) in vec4 tint;
SLOT(location = 2) flat in float frame;

vec4 read_cell(float cell, vec2 inside, float level)
{
    float row = floor((cell + 0.5) / grid.x);
    return textureLod(image, (vec2(cell - row * grid.x, row) + inside) / grid, level);
}

void main()
{
    vec2 across = dFdx(uv) * texels / grid;
    vec2 down = dFdy(uv) * texels / grid;
    float level = min(0.5 * log2(max(max(dot(across, across), dot(down, down)), 1.0)), last_level);

    // The filter must not reach the next cell, in the coarser of the two mipmaps that it reads.
    // Where texels straddle cells, it keeps clear of all that a neighbour went into.
    float coarser = ceil(level);
    vec2 cell_texels = max(floor(texels / exp2(coarser) + 0.001), 1.0) / grid;
    vec2 margin = min((coarser <= exact_level ? 0.5 : coarser == 0.0 ? 1.0 : 2.5) / cell_texels, 0.5);
    vec2 inside = clamp(uv, margin, 1.0 - margin);

    float cell = floor(frame);
    vec4 texel = read_cell(cell, inside, level);
    if (frame > cell)
        texel = mix(texel, read_cell(cell + 1.0 < frames ? cell + 1.0 : 0.0, inside, level), frame - cell);
    finish(styled_color(texel.rgb * tint.rgb), texel.a, tint.a, styled_opacity());
}
