//! Chooses the NLI system, and shows its download.

use nli_tableau::{Closure, Nli, Table};

pub(super) type System = Box<dyn Nli + Sync>;

#[derive(clap::Args)]
pub(super) struct ModelArgs {
    /// A DeBERTa or RoBERTa checkpoint, by hub name or folder
    #[cfg(feature = "neural")]
    #[arg(long, value_name = "NAME", default_value = nli_tableau::neural::DEFAULT_MODEL)]
    model: String,
}

impl ModelArgs {
    pub(super) fn load(&self, closure: Closure) -> anyhow::Result<System> {
        if closure == Closure::Logic { Ok(Box::new(Table::new())) } else { self.neural() }
    }

    #[cfg(feature = "neural")]
    fn neural(&self) -> anyhow::Result<System> {
        use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
        use nli_tableau::neural::{Hub, Model};

        let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes} {eta}")?;
        let mut bar = None;
        let hub = Hub::from_env();
        let folder = hub.fetch(&self.model, |download| {
            let bar = bar.get_or_insert_with(|| {
                crate::messages::note!("downloading {} into {}", self.model, hub.cache.display());
                ProgressBar::no_length()
                    .with_style(style.clone())
                    .with_finish(ProgressFinish::AndClear)
            });
            if download.received == 0 {
                bar.set_message(download.file);
            }
            bar.set_length(download.total.unwrap_or(download.received));
            bar.set_position(download.received);
        })?;
        drop(bar);
        Ok(Box::new(Model::from_folder(folder)?))
    }

    #[cfg(not(feature = "neural"))]
    fn neural(&self) -> anyhow::Result<System> {
        anyhow::bail!(
            "this build lacks the feature `neural`; only --closure logic works without it"
        )
    }
}
