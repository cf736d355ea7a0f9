"""What a careful clerk would notice in a prepared document, from the records that the user may see."""
