"""The classes that have methods of their own, each as a subclass of `AutoTokenizer`."""
