local fx = require("tephra")

fx.destructible { name = "crate", mesh = fx.box_mesh { 1, 1, 1 }, fragments = fx.voronoi { pieces = 24, seed = 1 } }
