"""The widgets. Each sends the user's intent out as signals, and is told what to show.

They import the model's types for checking only, so that the window can appear before pandas has loaded.
"""
