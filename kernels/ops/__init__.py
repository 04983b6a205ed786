"""The kernels, a module per family. Every module here is imported when the first kernel is needed."""
