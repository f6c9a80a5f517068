"""The map of decision regions, drawn with pyqtgraph."""
