"""The neural annotator: one encoder, and a small head for each layer. It needs torch."""

from lexforge.errors import require

require("neural", "torch")
