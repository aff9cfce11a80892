"""The work of each rule. A job is run again when its module, or any that it imports, changes."""
