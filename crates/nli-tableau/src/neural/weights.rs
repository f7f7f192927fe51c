//! A checkpoint's tensors, and the three kinds of layer made of them.
//!
//! Activations are plain row-major slices, one row for each token.

use candle_core::safetensors::SliceSafetensors;
use candle_core::{DType, Device, Error, Result, Tensor};

use super::kernels;

/// The tensors of a `safetensors` file, handed out by name with their shapes checked.
pub(super) struct Weights<'a>(SliceSafetensors<'a>);

impl<'a> Weights<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<Self> {
        SliceSafetensors::new(bytes).map(Self)
    }

    /// The linear layers called `names`, side by side as one.
    pub(super) fn linear(&self, names: &[&str], inputs: usize, outputs: usize) -> Result<Linear> {
        let (mut matrices, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            matrices.push(self.tensor(&format!("{name}.weight"), &[outputs, inputs])?);
            bias.extend(self.values(&format!("{name}.bias"), &[outputs])?);
        }
        let matrix = Tensor::cat(&matrices, 0)?.t()?.contiguous()?;
        Ok(Linear { matrix, inputs, bias })
    }

    pub(super) fn norm(&self, name: &str, width: usize, epsilon: f32) -> Result<LayerNorm> {
        let scale = self.values(&format!("{name}.weight"), &[width])?;
        let shift = self.values(&format!("{name}.bias"), &[width])?;
        Ok(LayerNorm { scale, shift, epsilon })
    }

    pub(super) fn embedding(&self, name: &str, width: usize) -> Result<Embedding> {
        let name = format!("{name}.weight");
        let rows = self.0.get(&name)?.shape().first().copied().unwrap_or_default();
        self.tensor(&name, &[rows, width]).map(Embedding)
    }

    fn values(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        self.tensor(name, shape)?.to_vec1()
    }

    fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let tensor = self.0.load(name, &Device::Cpu)?;
        if tensor.dims() != shape {
            return Err(Error::Msg(format!("{name} has shape {:?}, not {shape:?}", tensor.dims())));
        }
        tensor.to_dtype(DType::F32)
    }
}

pub(super) struct Linear {
    matrix: Tensor,
    inputs: usize,
    bias: Vec<f32>,
}

impl Linear {
    pub(super) fn apply(&self, rows: &[f32]) -> Result<Vec<f32>> {
        let rows = Tensor::from_slice(rows, (rows.len() / self.inputs, self.inputs), &Device::Cpu)?;
        let mut product = rows.matmul(&self.matrix)?.flatten_all()?.to_vec1()?;
        for row in product.chunks_exact_mut(self.bias.len()) {
            kernels::add(row, &self.bias);
        }
        Ok(product)
    }
}

pub(super) struct LayerNorm {
    scale: Vec<f32>,
    shift: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    pub(super) fn apply(&self, rows: &mut [f32]) {
        for row in rows.chunks_exact_mut(self.scale.len()) {
            kernels::normalise(row, &self.scale, &self.shift, self.epsilon);
        }
    }
}

pub(super) struct Embedding(Tensor);

impl Embedding {
    /// The rows with these numbers. A number past the table is an error.
    pub(super) fn rows(&self, numbers: impl Iterator<Item = u32>) -> Result<Vec<f32>> {
        let numbers = Tensor::from_iter(numbers, &Device::Cpu)?;
        self.0.index_select(&numbers, 0)?.flatten_all()?.to_vec1()
    }
}
