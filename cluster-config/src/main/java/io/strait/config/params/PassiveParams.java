package io.strait.config.params;

/**
 * A valid file from which no process starts: GLOBALS, JAGENT, or a fragment for others to INCLUDE.
 */
public record PassiveParams(String name) implements Params {}
