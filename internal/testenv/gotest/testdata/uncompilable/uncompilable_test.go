package uncompilable

var _ = plantedTypo
