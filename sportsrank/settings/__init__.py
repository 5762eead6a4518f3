"""What can be set for a league, each sport's presets, and which value applies when."""
