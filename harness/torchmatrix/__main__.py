from torchmatrix.cli import main

main()
