package dev.numerator.service;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The starter as a stand-alone id service. */
@SpringBootApplication(proxyBeanMethods = false)
public final class IdServer {

    private IdServer() {}

    public static void main(String[] args) {
        SpringApplication.run(IdServer.class, args);
    }
}
