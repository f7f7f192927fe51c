//! A checkpoint's tensors, and the three kinds of layer made of them.
//!
//! Activations are plain row-major slices, one row for each token.

use std::path::Path;
use std::sync::Arc;

use candle_core::safetensors::MmapedSafetensors;
use candle_core::{DType, Device, Error, Result, Tensor};

use super::kernels;

/// The tensors of a `safetensors` file, handed out by name with their shapes checked.
pub(super) struct Weights(Arc<MmapedSafetensors>);

impl Weights {
    /// Maps the file, since most of it is a vocabulary of which a run reads a few rows.
    #[allow(unsafe_code, reason = "a file cannot be mapped without it")]
    pub(super) fn open(path: &Path) -> Result<Self> {
        // SAFETY: the file must not be written while it is mapped. The hub's clients and ours
        // only ever rename files into place, and `Model::from_folder` asks the same of its caller.
        unsafe { MmapedSafetensors::new(path) }.map(|file| Self(Arc::new(file)))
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
        match *self.0.get(&name)?.shape() {
            [_, columns] if columns == width => Ok(Embedding { file: self.0.clone(), name, width }),
            ref shape => Err(Error::Msg(format!("{name} has shape {shape:?}, not [_, {width}]"))),
        }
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

/// A table that stays in the file.
pub(super) struct Embedding {
    file: Arc<MmapedSafetensors>,
    name: String,
    width: usize,
}

impl Embedding {
    /// The rows with these numbers.
    pub(super) fn rows(&self, numbers: impl Iterator<Item = u32>) -> Result<Vec<f32>> {
        let table = self.file.get(&self.name)?;
        let kind = DType::try_from(table.dtype())?;
        let size = self.width * kind.size_in_bytes();
        let (mut bytes, mut length) = (Vec::<u8>::new(), 0);
        for number in numbers {
            let row = table.data().get(number as usize * size..(number as usize + 1) * size);
            bytes.extend(
                row.ok_or_else(|| Error::Msg(format!("{} has no row {number}", self.name)))?,
            );
            length += self.width;
        }
        Tensor::from_raw_buffer(&bytes, kind, &[length], &Device::Cpu)?
            .to_dtype(DType::F32)?
            .to_vec1()
    }
}
