"""What the page, the notebook and the commands share in showing things to a person."""
