export { EigenvalueDecomposition, LuDecomposition, Matrix } from 'ml-matrix';
