# Where scripts/test puts the programs that the machine lacks.
export PATH="$PATH:$PWD/.tools/uv/bin:$PWD/.tools/gecko/bin"
