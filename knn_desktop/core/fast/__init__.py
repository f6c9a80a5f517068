"""The fast paths: numba kernels that narrow down which rows or pixels need a look.

Nothing here decides an answer. `loading` says whether the kernels are ready, and is the only module that can be
imported without numba.
"""
