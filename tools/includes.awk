# The directions in which includes may point. docs/architecture.md draws them.

function allow(folders, lower,    list, count, i) {
    count = split(folders, list, " ")
    for (i = 1; i <= count; i++)
        below[list[i]] = " " list[i] " " lower " "
}

BEGIN {
    systems = "particles ring physics destruction streaming render"
    shared = "assets draw geometry base"
    allow("base", "")
    allow("geometry", "base")
    allow("assets draw", "geometry base")
    allow(systems, shared)
    allow("destruction", "physics " shared)
    allow("ring", "particles " shared)
    allow("world", systems " " shared)

    lua = "(^|/)(lua|lualib|lauxlib|luajit|luaconf)\\.h$"
    standard = "^(assert|ctype|errno|float|inttypes|limits|math|setjmp|stdalign|stdarg|stdatomic|" \
               "stdbool|stddef|stdint|stdio|stdlib|string|immintrin|emmintrin|xmmintrin|cpuid|intrin)\\.h$"
    libraries = "^(expat\\.h$|cglm/|stb/|stb_|cjson/|cJSON\\.h$|zip\\.h$|utf8proc\\.h$)"
    generated = "(_shaders|^template_files|^player_modules|^luajit_functions)\\.h$"
    windowing = "^(GLFW|EGL|GL|KHR)/"
}

function exists(path,    line, found) {
    found = (getline line < path) >= 0
    close(path)
    return found
}

# Why `file` may not include `header`, or "" if it may.
function fault(file, header, quoted,    from, to, folder) {
    split(file, from, "/")
    split(header, to, "/")
    folder = file
    sub(/[^\/]*$/, "", folder)

    if (header ~ lua)
        return file ~ /^bindings\/lua\// ? "" : "only bindings/lua includes Lua's headers"
    if (from[1] == "tests" || to[1] == "tephra" && header !~ /\.\./)
        return ""
    if (from[2] == "include")
        return header ~ /^std(bool|def|int)\.h$/ ? "" : "public headers include only each other"
    if (header ~ /(^|\/)\.\.\// || header ~ /^\//)
        return "a header is named from engine/, or from the including file's folder"
    if (to[1] in below) {
        if (file ~ /^bindings\/cli\//)
            return "bindings/cli uses only the public headers"
        if (from[1] == "engine" && index(below[from[2]], " " to[1] " ") == 0)
            return "engine/" from[2] " must not depend on engine/" to[1]
        return ""
    }
    if (quoted && (exists(folder header) || exists(from[1] "/" from[2] "/" header)))
        return ""
    if (quoted && header ~ generated)
        return ""
    if (header ~ standard || header ~ libraries || file ~ /^bindings\/cli\// && header ~ windowing)
        return ""
    if (file ~ /^engine\/render\/d3d11\/api\.h$|^bindings\/cli\/graphics\/painter_windows\.c$/ && header ~ /^d3d11/)
        return ""
    if (file == "bindings/cli/network/link.c" && header == "enet/enet.h")
        return ""
    if (file ~ /^(engine\/base\/platform|bindings\/cli\/common\/system|bindings\/lua\/luajit\/shared)[^\/]*\.c$/)
        return ""
    return "only the platform layer includes system headers"
}

/^[ \t]*#[ \t]*include[ \t]*[<"]/ {
    header = $0
    sub(/^[^<"]*[<"]/, "", header)
    sub(/[>"].*$/, "", header)
    why = fault(FILENAME, header, $0 ~ /^[^<]*"/)
    if (why != "") {
        printf "%s:%d: %s: %s\n", FILENAME, FNR, header, why
        failed = 1
    }
}

END {
    exit failed
}
