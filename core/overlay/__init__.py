"""One clip's upper body on another's legs, aligned in time and space."""
