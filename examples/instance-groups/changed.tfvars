port          = 8080
max_instances = 6
