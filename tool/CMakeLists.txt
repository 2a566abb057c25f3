# The legato command.
