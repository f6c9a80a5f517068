"""Reading and writing users' files. `reading` is the way in, and `writing` the way out."""
