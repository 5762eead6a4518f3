"""The command line: parse, call the library, print.

Commands import the library inside their bodies, so that each loads only what it needs.
"""
