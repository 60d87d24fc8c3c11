<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="coast" tilewidth="16" tileheight="16" tilecount="5" columns="5">
 <image source="coast.png" width="80" height="16"/>
 <tile id="0" type="water">
  <animation>
   <frame tileid="0" duration="400"/>
   <frame tileid="1" duration="400"/>
  </animation>
 </tile>
</tileset>
