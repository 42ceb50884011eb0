package dev.numerator.autoconfigure;

import java.util.List;
import java.util.Objects;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Keeps scramble keys out of the actuator's endpoints, even where they show values. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.boot.actuate.endpoint.SanitizingFunction")
final class ScrambleKeyMasking {

    /** A key also stands under other names: in the variable behind its placeholder, in JSON, in the command line. */
    @Bean
    SanitizingFunction numeratorScrambleKeyMask(NumeratorProperties properties) {
        List<String> keys = properties.getSequences().values().stream()
                .map(SequenceProperties::getScrambleKey)
                .filter(Objects::nonNull)
                .toList();
        return data -> Key.letters(data.getKey()).endsWith("scramblekey")
                        || keys.stream().anyMatch(String.valueOf(data.getValue())::contains)
                ? data.withSanitizedValue()
                : data;
    }
}
