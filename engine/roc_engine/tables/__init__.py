"""Read columns from files, frames and arrays. A format's library loads only when needed."""
