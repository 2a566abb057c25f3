# Readers of the files that the tool and the playground open.
