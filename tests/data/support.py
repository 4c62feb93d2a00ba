import io

import numpy as np
import openpyxl


def shown(observations):
    """The values as a user would list them: labels or numbers, and None for a gap."""
    labels = observations.labels
    return [None if np.isnan(v) else labels[int(v)] if labels else v for v in observations.values.tolist()]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        if isinstance(rows, dict):
            for address, value in rows.items():
                sheet[address] = value
        else:
            for row in rows:
                sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
