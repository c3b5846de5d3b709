"""From users' files and pasted cells to checked inputs."""
