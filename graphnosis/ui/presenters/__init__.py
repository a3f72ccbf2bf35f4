"""What each screen shows and says, without Qt. A function that takes a Core runs off the GUI thread."""
