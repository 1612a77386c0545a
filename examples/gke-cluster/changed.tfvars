stage           = "production"
max_batch_nodes = 5
