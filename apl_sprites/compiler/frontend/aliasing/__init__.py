"""Alias analysis: keeps Python's meaning for lists and objects, although a device holds only values.

A list or an object is held in place, in the field, the item or the local that has it, for as long as no copy of it can
show. `aliases` keeps the names for it in step. `sharing` notes what code does with it, and `check` follows those
notes to find where a copy would show. Then `heap` gives it an identity instead.
"""
