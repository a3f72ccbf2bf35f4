<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.graphnosis.Graphnosis</id>
  <name>Graphnosis</name>
  <summary>An encrypted local memory that tends itself</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Graphnosis keeps your notes, chats and documents, and what your AI assistants learn, in one encrypted store on
      your own machine. It merges the duplicates that it can prove, asks about the rest, links what belongs together
      and notices contradictions. Every automatic change can be undone.
    </p>
  </description>
  <launchable type="desktop-id">graphnosis.desktop</launchable>
  <provides>
    <binary>graphnosis</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
