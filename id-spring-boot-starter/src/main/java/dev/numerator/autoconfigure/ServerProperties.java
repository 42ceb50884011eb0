package dev.numerator.autoconfigure;

import org.springframework.boot.context.properties.NestedConfigurationProperty;

/** The settings under {@code numerator.server}. */
public class ServerProperties {
    /** The routes of tinyid. */
    @NestedConfigurationProperty
    private final TinyidProperties tinyid = new TinyidProperties();

    /** The routes of Leaf. */
    @NestedConfigurationProperty
    private final LeafProperties leaf = new LeafProperties();

    public TinyidProperties getTinyid() {
        return tinyid;
    }

    public LeafProperties getLeaf() {
        return leaf;
    }
}
