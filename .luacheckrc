std = "luajit"
max_line_length = 120
exclude_files = { "build/", "build-*/", ".cache/" }
files["examples/love"] = { globals = { "love" } }
files["tests/bench/love"] = { globals = { "love" } }
