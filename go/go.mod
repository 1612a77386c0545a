module fauxzone

go 1.24
