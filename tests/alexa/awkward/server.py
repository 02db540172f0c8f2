def notes(rows, lives):
    return [(f"${{{rows}}} @{lives}", len(rows))]
