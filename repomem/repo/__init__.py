"""The repository: where it is, its config and libraries, its trees and its history."""
