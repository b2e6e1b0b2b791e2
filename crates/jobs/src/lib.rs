//! Long jobs as folders of independent units, run here or on Slurm.
