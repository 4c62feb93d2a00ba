"""What the pages share: the stage, the controls and each user’s scenes."""
