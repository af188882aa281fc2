// What is thinner than a pixel would break up and twinkle as it moved. So it is drawn a pixel wide,
// and fainter by as much. This follows camera.glsl and blend.glsl.

// The metres that a pixel spans there. 0 for what is opaque, which cannot be fainter.
float least_width(vec3 position)
{
    return (view_projection * vec4(position, 1.0)).w * pixel * (1.0 - cutout);
}

// Returns the share of its new length that the edge had.
float widen(inout vec3 edge, float least)
{
    float width = length(edge);
    float share = width < least ? width / least : 1.0;
    edge /= max(share, 1e-20);
    return share;
}

vec4 fainter(vec4 color, float share)
{
    return color * vec4(vec3(mix(share, 1.0, fades)), share);
}

// Returns the corner of a quad with those full edges, and fades `color` to suit.
vec4 project_corner(vec3 centre, vec3 right, vec3 up, vec2 corner, inout vec4 color)
{
    float least = least_width(centre);
    color = fainter(color, widen(right, least) * widen(up, least));
    return view_projection * vec4(centre + right * corner.x + up * corner.y, 1.0);
}
