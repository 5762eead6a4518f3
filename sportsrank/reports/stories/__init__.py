"""The headlines and stories that open a page, which all kinds of report share."""
