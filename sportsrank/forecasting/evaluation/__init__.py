"""How well a model would have forecast the past, and the settings that do best."""
