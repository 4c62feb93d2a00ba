"""What a page shows, as a frozen value. Presets, undo steps, links and lesson steps are all scenes."""
