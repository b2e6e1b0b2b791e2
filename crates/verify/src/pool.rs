pub use plyforge_suite::EnginePool as Pool;
