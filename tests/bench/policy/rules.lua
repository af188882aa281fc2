local fx = require("tephra")

fx.policy {
  fragment_budget = function(count, status) return status.fps < 30 and count / 2 or count end,
  fragment_lifespan = function(seconds, status) return status.fragments < 1000 and seconds * 3 or seconds end,
}
